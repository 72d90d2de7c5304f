"""What Sidecue knows: offline places, imported dumps, online services and the operator's glossary."""

from sidecue_analysis.knowledge.base import Candidate, Knowledge, Match
from sidecue_analysis.knowledge.entity import Claim, Entity, Time
from sidecue_analysis.knowledge.library import Services, open_knowledge
from sidecue_analysis.knowledge.names import name_key

__all__ = ["Candidate", "Claim", "Entity", "Knowledge", "Match", "Services", "Time", "name_key", "open_knowledge"]
