"""The pipeline from a programme's statements to questions: choose facts, word them, verify them, and give options."""

from collections.abc import Iterator, Sequence

from sidecue_analysis import layers
from sidecue_analysis.models import Models
from sidecue_generator.candidate import Candidate
from sidecue_generator.programme.checks import LEAST_CONFIDENCE, check_by_reading, check_wording
from sidecue_generator.programme.draft import QuestionWriter, Rejected, Verified
from sidecue_generator.programme.facts import Fact, choose_facts
from sidecue_generator.programme.model_writer import PROMPTS, ModelWriter
from sidecue_generator.programme.offers import offer
from sidecue_generator.programme.options import Options
from sidecue_generator.programme.rule_writer import RuleWriter
from sidecue_generator.programme.script import Script
from sidecue_generator.programme.statements import Statement, statements
from sidecue_generator.reference import Reference

FACTS_A_QUESTION = 9
"""How many facts the local model words for each question that is wanted."""
MODEL_LANGUAGE = "en"
_FACTS_A_STRETCH = 16


def programme_questions(reference: Reference, wanted: int) -> Iterator[Candidate]:
    """More verified questions than are `wanted`, if the programme has them, for the schedule to choose from.

    The writers go from the ablest to the plainest, and each is given the statements that have no question yet.
    """
    show = reference.show
    if show.spoken_language != show.language or not show.document.has(layers.Sentence) or not wanted:
        return
    script = Script(show)
    models = Models(show.settings.models if show.language == MODEL_LANGUAGE else None, show.settings.cache)
    facts = choose_facts(script, statements(script, models.writer))
    options = Options(script, reference, facts, models)
    open_facts = [fact for fact in facts if options.could_serve(fact)]
    shortlist = _spread(open_facts, FACTS_A_QUESTION * wanted, len(script.text.text))
    asked: set[Statement] = set()
    for writer in _writers(script, models, wanted):
        given = shortlist if isinstance(writer, ModelWriter) else open_facts
        rejections: list[str] = []
        for verified in _verified(script, models, writer, [one for one in given if one.statement not in asked], facts):
            try:
                if isinstance(verified, Rejected):
                    raise verified
                yield offer(script, options, verified, writer.credit)
                asked.add(verified.draft.fact.statement)
            except Rejected as rejection:
                rejections.append(str(rejection))
        writer.conclude(rejections)


def _writers(script: Script, models: Models, wanted: int) -> Iterator[QuestionWriter]:
    if url := script.show.settings.llm:
        from sidecue_generator.programme.server_writer import ServerWriter

        yield ServerWriter(script, url, wanted)
    if models.writer and models.reader:
        for number, prompt in enumerate(PROMPTS, 1):
            script.show.progress(f"wording questions with the local model, round {number} of {len(PROMPTS)}")
            yield ModelWriter(script, models.writer, prompt)
    yield RuleWriter(script)


def _verified(
    script: Script, models: Models, writer: QuestionWriter, given: Sequence[Fact], facts: Sequence[Fact]
) -> Iterator[Verified | Rejected]:
    worded = []
    for draft in writer.propose(given):
        try:
            worded.append(check_wording(script, draft, writer.new_words))
        except Rejected as rejection:
            yield rejection
    for one in check_by_reading(script, models.reader, worded, facts):
        doubtful = isinstance(one, Verified) and one.confidence < LEAST_CONFIDENCE
        yield Rejected("the checks leave too much doubt") if doubtful else one


def _spread(facts: Sequence[Fact], count: int, length: int) -> list[Fact]:
    """The best of each stretch of the show take turns, so that a rich opening cannot use up the model's time."""
    stretches = max(count // _FACTS_A_STRETCH, 1)
    taken = [0] * stretches
    turns = []
    for fact in facts:
        stretch = fact.begin * stretches // length
        turns.append((taken[stretch], fact))
        taken[stretch] += 1
    return [fact for _, fact in sorted(turns, key=lambda turn: turn[0])[:count]]
