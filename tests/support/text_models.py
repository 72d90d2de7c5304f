"""The real text models, from the folder that `sidecue setup --models` filled."""

import os
from pathlib import Path

from sidecue_analysis.models import MODELS, has_extra
from tests.support.needs import need


def models_folder(*wanted):
    """A folder with these models, or with all of them."""
    folder = os.environ.get("SIDECUE_TEST_TEXT_MODELS")
    need(has_extra(), "the models extra is not installed")
    need(folder, "SIDECUE_TEST_TEXT_MODELS names no folder of models")
    for model in wanted or MODELS:
        need(model.is_in(Path(folder)), f"{model.source} is not prepared in SIDECUE_TEST_TEXT_MODELS")
    return Path(folder)
