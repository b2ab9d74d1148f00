"""The signals that a harvest sends. Each also has the argument `spider`."""

story_written = object()  # item: the first record of a story
story_revised = object()  # item: a later revision
story_failed = object()  # url, reason, outlet: it will be tried again
outlet_flagged = object()  # outlet, flags
outlet_finished = object()  # report: the outlet's part of `newsclip status --json`

# These are for our own extensions, and may change.
poll_ended = object()  # poll
round_ended = object()  # report: with --every, while some outlets are still busy
harvest_closed = object()  # report
