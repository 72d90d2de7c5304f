from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.video.words import LONGEST, Word, as_captions


def spoken(text):
    return [Word(at * 0.3, at * 0.3 + 0.25, f" {word}") for at, word in enumerate(text.split())]


def test_a_caption_ends_with_its_sentence_but_not_at_a_title():
    captions = as_captions(spoken("Dr. Okafor met J. R. Bell. Was it late? Yes."))
    assert [one.text for one in captions] == ["Dr. Okafor met J. R. Bell.", "Was it late?", "Yes."]
    assert captions[1].marks == ((4, 2.1), (7, 2.4))


def test_a_long_sentence_is_cut_at_its_comma():
    first, second = "When the last of the ferries had left the harbour,", "we walked back along the wall to our hotel."
    assert [one.text for one in as_captions(spoken(f"{first} {second}"))] == [first, second]


@given(
    st.lists(
        st.tuples(st.floats(-0.2, 2), st.floats(0, 1), st.sampled_from([" a", " word,", " End.", "-on", " ", "好"]))
    )
)
def test_no_word_is_lost_and_time_runs_forward(parts):
    starts = accumulate(step for step, _, _ in parts)
    words = [Word(max(at, 0), max(at, 0) + length, text) for at, (_, length, text) in zip(starts, parts, strict=True)]
    captions = as_captions(words)
    assert "".join(one.text for one in captions).replace(" ", "") == "".join(one.text.strip() for one in words)
    assert all(len(one.text) <= LONGEST + 1 and one.start < one.end for one in captions)
    times = [time for one in captions for time in (one.start, *(time for _, time in one.marks), one.end)]
    assert all(before <= after for before, after in pairwise(times))
