"""The pipeline from a programme's statements to questions: choose facts, word them, verify them, and give options."""

from collections.abc import Iterator, Sequence

from sidecue_analysis import layers
from sidecue_analysis.models import Models
from sidecue_generator.candidate import Candidate
from sidecue_generator.programme.checks import LEAST_CONFIDENCE, check_by_editing, check_by_reading, check_wording
from sidecue_generator.programme.draft import QuestionWriter, Rejected, Verified
from sidecue_generator.programme.facts import NUMERIC, Fact, choose_facts
from sidecue_generator.programme.model_writer import ModelWriter
from sidecue_generator.programme.offers import is_given_away, offer
from sidecue_generator.programme.options import Options
from sidecue_generator.programme.rule_writer import RuleWriter
from sidecue_generator.programme.script import Range, Script
from sidecue_generator.programme.statements import Statement, statements
from sidecue_generator.reference import Reference


def programme_questions(reference: Reference, wanted: int) -> Iterator[Candidate]:
    """More verified questions than are `wanted`, if the programme has them, for the schedule to choose from.

    Each writer in turn is given the statements that have no question yet.
    """
    show = reference.show
    if show.spoken_language != show.language or not show.document.has(layers.Sentence) or not wanted:
        return
    yield from _Pipeline(Script(show), reference, show.models, wanted).questions()


class _Pipeline:
    def __init__(self, script: Script, reference: Reference, models: Models, wanted: int) -> None:
        self._script, self._models, self._wanted = script, models, wanted
        self._statements = statements(script, models.writer)
        self._facts = choose_facts(script, self._statements)
        self._options = Options(script, reference, self._facts, models)
        self._asked: dict[Statement, Fact] = {}
        self._tried: set[Fact] = set()

    def questions(self) -> Iterator[Candidate]:
        for writer in self._writers():
            given = [fact for fact in self._facts if self._is_open(fact)]
            rejections: list[str] = []
            for verified in self._verified(writer, given):
                try:
                    if isinstance(verified, Rejected):
                        raise verified
                    yield self._offer(verified, writer.credit)
                except Rejected as rejection:
                    rejections.append(str(rejection))
            writer.conclude(rejections)

    def _is_open(self, fact: Fact) -> bool:
        """Whether it is still worth wording."""
        if fact.statement in self._asked or fact in self._tried:
            return False
        is_guess = fact.sort in NUMERIC and self._script.show.settings.guess_first
        return not (is_guess and is_given_away(self._script, fact))

    def _offer(self, verified: Verified, credit: str) -> Candidate:
        fact = verified.draft.fact
        self._tried.add(fact)
        candidate = offer(self._script, self._options, verified, credit)
        self._asked[fact.statement] = fact
        return candidate

    def _writers(self) -> Iterator[QuestionWriter]:
        script, models = self._script, self._models
        if url := script.show.settings.llm:
            from sidecue_generator.programme.server_writer import ServerWriter

            yield ServerWriter(script, url, self._wanted)
        if models.writer and models.reader and models.embedder:
            yield ModelWriter(script, models.writer)
        yield RuleWriter(script)

    def _verified(self, writer: QuestionWriter, given: Sequence[Fact]) -> Iterator[Verified | Rejected]:
        """Of several wordings for one fact, the surest is kept."""
        worded: dict[Range, Verified] = {}
        for draft in writer.propose(given):
            try:
                one = check_wording(self._script, draft, writer.new_words)
                if one.confidence > worded.setdefault(draft.fact.range, one).confidence:
                    worded[draft.fact.range] = one
            except Rejected as rejection:
                yield rejection
        read = list(check_by_reading(self._script, self._models.reader, list(worded.values()), self._facts))
        yield from (one for one in read if isinstance(one, Rejected))
        agreed = [one for one in read if isinstance(one, Verified)]
        edited = check_by_editing(self._script, model, agreed) if (model := self._models.writer) else agreed
        sure = [one for one in edited if one.confidence >= LEAST_CONFIDENCE]
        yield from [Rejected("the checks leave too much doubt")] * (len(agreed) - len(sure))
        yield from self._options.with_guesses(sure)
