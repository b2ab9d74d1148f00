"""Self-contained web pages that explain one story or report on a harvest."""

from newsclip.viewer.report import report_page
from newsclip.viewer.story import story_page

__all__ = ["report_page", "story_page"]
