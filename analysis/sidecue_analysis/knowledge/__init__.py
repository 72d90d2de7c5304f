"""What Sidecue knows: offline places, imported dumps, online services and the operator's glossary."""

from typing import TYPE_CHECKING

from sidecue_analysis.knowledge.base import Candidate, Knowledge, Match, Ring
from sidecue_analysis.knowledge.entity import (
    AREA,
    BORDERS,
    CAPITAL,
    CONTINENT,
    COUNTRY,
    CURRENCY,
    DAY,
    DEMONYM,
    INCEPTION,
    INSTANCE_OF,
    LOCATED_IN,
    OFFICIAL_LANGUAGE,
    PLACE_TYPES,
    POPULATION,
    SOVEREIGN_STATE,
    YEAR,
    Claim,
    Entity,
    EntityType,
    Time,
    kilometres,
)
from sidecue_analysis.knowledge.glossary import COLUMNS, read_glossary, without_pictures, write_template
from sidecue_analysis.knowledge.ids import id_of, is_item
from sidecue_analysis.knowledge.library import Services, open_database, open_knowledge
from sidecue_analysis.knowledge.names import name_key
from sidecue_analysis.knowledge.store import in_memory
from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.knowledge.dumps import check_files, import_dumps
    from sidecue_analysis.knowledge.sent_pictures import pictures_to_send
    from sidecue_analysis.knowledge.web import ServiceDown, Web
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "AREA",
    "BORDERS",
    "CAPITAL",
    "COLUMNS",
    "CONTINENT",
    "COUNTRY",
    "CURRENCY",
    "DAY",
    "DEMONYM",
    "INCEPTION",
    "INSTANCE_OF",
    "LOCATED_IN",
    "OFFICIAL_LANGUAGE",
    "PLACE_TYPES",
    "POPULATION",
    "SOVEREIGN_STATE",
    "YEAR",
    "Candidate",
    "Claim",
    "Entity",
    "EntityType",
    "Knowledge",
    "Match",
    "Ring",
    "ServiceDown",
    "Services",
    "Time",
    "Web",
    "check_files",
    "id_of",
    "import_dumps",
    "in_memory",
    "is_item",
    "kilometres",
    "name_key",
    "open_database",
    "open_knowledge",
    "pictures_to_send",
    "read_glossary",
    "without_pictures",
    "write_template",
]
