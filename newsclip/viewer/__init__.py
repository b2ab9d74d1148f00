"""Self-contained web pages that explain one story or report on a harvest."""

from newsclip.viewer.report import report_page
from newsclip.viewer.stories import latest_stories
from newsclip.viewer.story import story_page

__all__ = ["latest_stories", "report_page", "story_page"]
