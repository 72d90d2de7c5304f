from sidecue_generator.programme.chapters import chapters

FARES = """
Parliament has frozen rail fares for another year. The minister spent 18 months on the plan.
Rail fares last rose in the spring, when passengers complained loudly. The freeze starts on the first day of January.
"""
FERRY = """
In other news, a car ferry has capsized near Bergen. The car ferry was carrying 240 passengers, and eleven are dead.
The car ferry had passed an inspection in the spring. The route will stay closed for the rest of the month.
"""
TART = """
Our next recipe is a lemon tart. The lemon tart comes from a town in the south of France.
Beat six eggs with the sugar until they are pale. Chill the lemon tart for 90 minutes before you slice it.
"""


def test_each_story_but_a_grim_one_gets_a_chapter_at_its_start(spoken):
    show = spoken(FARES + FERRY + TART)
    made = list(chapters(show))
    assert [one.body.title for one in made] == ["Rail fares", "Lemon tart"]
    opening = show.text.index("Our next recipe")
    assert made[1].earliest == show.times(opening, opening + 1)[0]


def test_a_show_with_one_topic_has_no_chapters(spoken):
    assert list(chapters(spoken(TART))) == []
