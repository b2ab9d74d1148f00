"""When an address is fetched again."""

from newsclip.config import Config

MINUTE, HOUR, DAY = 60, 3_600, 86_400

# Most faults pass quickly, so the first two retries come with the very next runs.
_RETRY_DELAYS = (0, 0, 30 * MINUTE, 2 * HOUR, 8 * HOUR, DAY, 3 * DAY)


def next_retry(attempts: int, now: float) -> float | None:
    """None once it is time to give up."""
    return now + _RETRY_DELAYS[attempts - 1] if attempts <= len(_RETRY_DELAYS) else None


def next_recheck(born: float, now: float, config: Config) -> float | None:
    """Each wait is as long as the story is old: most corrections come early."""
    age = max(now - born, 0)
    due = now + max(age, config.recheck_after) if config.recheck_after else now
    last = born + config.recheck_days * DAY
    return min(due, last) if now < last else None
