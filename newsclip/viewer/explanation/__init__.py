"""Why each page of a story gave the body that it gave, and how to mend it."""

from newsclip.viewer.explanation.fixes import Fixes
from newsclip.viewer.explanation.page import Explanation

__all__ = ["Explanation", "Fixes"]
