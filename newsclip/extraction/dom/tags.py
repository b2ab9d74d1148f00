"""How a browser treats each tag."""

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
MEDIA = frozenset("img amp-img video iframe amp-iframe embed object".split())
BLOCK_LEVEL = HEADINGS | frozenset(
    """address article aside blockquote body caption center dd details dialog dir div
    dl dt fieldset figcaption figure footer form header hgroup hr html legend li main
    menu nav ol p pre section summary table tbody td tfoot th thead tr ul""".split()
)
# These hold no text of the page: code, controls, drawings, fallbacks, ruby glosses.
OPAQUE = frozenset(
    """annotation annotation-xml applet audio button canvas datalist iframe map meta
    link noembed noframes noscript optgroup rp rt script select style svg template
    textarea title video""".split()
)
