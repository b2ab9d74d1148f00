"""Self-contained pages that show a story with the reasons for its extraction, or a whole harvest."""

from newsclip.viewer.records import Harvest, read_harvest
from newsclip.viewer.report import report_page
from newsclip.viewer.story import story_page

__all__ = ["Harvest", "read_harvest", "report_page", "story_page"]
