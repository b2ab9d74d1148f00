"""The item pipeline that sends alerts."""

import logging
from collections.abc import Collection, Mapping, Sequence
from threading import Thread
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.signals import spider_closed
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred, DeferredList, DeferredLock
from twisted.internet.task import LoopingCall

from newsclip import signals
from newsclip.config import read_config
from newsclip.crawling.responses import SITE
from newsclip.harvest.report import troubles
from newsclip.harvest.run import Harvest
from newsclip.items import current_context, record_in
from newsclip.monitoring.digests import (
    MAX_MESSAGES,
    Alert,
    Message,
    digest_messages,
    in_halves,
)
from newsclip.monitoring.outbox import Outbox
from newsclip.monitoring.receivers import Delivery, Receiver
from newsclip.monitoring.secrets import without_keys, without_path_keys
from newsclip.records.filters import read_filters
from newsclip.records.queries import Watchlist
from newsclip.storage import Storage, StorageError
from newsclip.storage.tables import OUTLET_REPORTS

logger = logging.getLogger(__name__)

_REFUSES_CONTENT = (400, 413, 414, 422)  # statuses that another message may not meet
_MAX_REFUSALS = 30  # in one digest: enough to single out several alerts among hundreds


class NotifyPipeline:
    """Queues alerts in the state, and sends them now and then and at the close.

    It stands just before the ledger. After a kill between the two the story comes
    again and its alert is not repeated, whereas the other order would lose the alert.
    """

    def __init__(self, crawler: Crawler, receivers: Sequence[Receiver]) -> None:
        self._config, self._stats = read_config(crawler.settings), crawler.stats
        self._crawler, self._receivers = crawler, receivers
        # Without a watchlist, the query of --match says which stories are of interest.
        query = None if self._config.watchlist else read_filters(self._config).query
        self._query = Watchlist({query.text: query}) if query else None
        self._sending = DeferredLock()
        self._timer = LoopingCall(self._send_in_turn)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "NotifyPipeline":
        if not (urls := read_config(crawler.settings).notify):
            raise NotConfigured
        receivers = [Receiver(url, n) for n, url in enumerate(dict.fromkeys(urls), 1)]
        pipeline = cls(crawler, receivers)
        crawler.signals.connect(pipeline.spider_closed, spider_closed)
        crawler.signals.connect(pipeline.outlet_finished, signals.outlet_finished)
        crawler.signals.connect(pipeline.round_ended, signals.round_ended)
        return pipeline

    def open_spider(self) -> None:
        self._outbox = Outbox(Storage.of(self._crawler).state)
        if self._config.notify_interval:
            self._timer.start(self._config.notify_interval, now=False)

    def process_item(self, item: Any) -> Any:
        context = current_context()
        # The user's pipelines may have removed fields, or the whole record.
        record = {
            **(context.story.record if context.story else {}),
            **(context.searched or {}),
            **(record_in(item, self._config.field) or {}),
        }
        if record:
            if self._query:
                record["matches"] = self._query.matches(record)
            if context.story and (site := context.story.request.meta.get(SITE)):
                record["url"] = without_keys(record["url"], site.urls)
            self._count(self._outbox.add_story(record))
        return item

    def outlet_finished(self, report: Mapping[str, Any]) -> None:
        harvest, name = Harvest.of(self._crawler), report["outlet"]
        with harvest.guard():
            # A harvest of one story leaves its outlet's flags standing.
            standing = harvest.storage.state.get(OUTLET_REPORTS, name) or report
            trouble = "; ".join((troubles(report) or troubles(standing)).values())
            site = harvest.polls[name].outlet.site
            words = site.title or name, site.urls[0].partition("?")[0], trouble
            shown = (without_path_keys(one, site.urls) for one in words)
            self._count(self._outbox.add_outlet(name, *shown))

    def round_ended(self) -> None:
        if not self._sending.locked:
            self._send_in_turn()

    async def spider_closed(self) -> None:
        if self._timer.running:
            self._timer.stop()
        await maybe_deferred_to_future(self._send_in_turn())

    def _count(self, kind: str | None) -> None:
        if kind:
            self._stats.inc_value(f"newsclip/alerts/{kind}")

    def _send_in_turn(self) -> Deferred[None]:
        return self._sending.run(lambda: deferred_from_coro(self._send_digests()))

    async def _send_digests(self) -> None:
        try:
            # Only workers that share a state need keep each other off an alert.
            longest = (MAX_MESSAGES + 1) * max(one.timeout for one in self._receivers)
            alerts = self._outbox.claim(longest if self._config.redis_url else 0)
            sends = [self._send_digest(one, alerts) for one in self._receivers]
            await maybe_deferred_to_future(DeferredList(map(deferred_from_coro, sends)))
            left = self._outbox.release(alerts, [one.key for one in self._receivers])
        except StorageError as error:
            logger.warning("Alerts wait for the next digest: %s", error)
            return
        self._stats.set_value("newsclip/alerts/waiting", left)

    async def _send_digest(self, receiver: Receiver, alerts: dict[str, Alert]) -> None:
        """New alerts go first, so that a target which fails holds up no other."""
        by_targets: dict[tuple[str, ...], dict[str, Alert]] = {}
        for key, alert in alerts.items():
            if receiver.key not in alert.sent_to:
                reached = tuple(alert.reached.get(receiver.key, ()))
                by_targets.setdefault(reached, {})[key] = alert
        failure = None
        for reached in sorted(by_targets, key=len):
            failure = (
                await self._deliver(receiver, by_targets[reached], reached) or failure
            )
        left = sum(receiver.key not in alert.sent_to for alert in alerts.values())
        if failure and left:
            logger.warning(
                "Could not notify %s: %s; %d alerts wait for the next digest",
                receiver.name,
                failure.cause,
                left,
            )

    async def _deliver(
        self, receiver: Receiver, due: dict[str, Alert], skipped: Collection[str]
    ) -> Delivery | None:
        """Send until no target takes a message, and return the last failure.

        A message that is refused for its size or content is sent again in halves, so
        that no alert holds up another.
        """
        failure, refusals = None, 0
        messages = digest_messages(due, receiver.room)
        while messages and refusals < _MAX_REFUSALS:
            message = messages.pop(0)
            delivery = await maybe_deferred_to_future(_send(receiver, message, skipped))
            outcome = "sent" if delivery.is_sent else "failed"
            self._stats.inc_value(f"newsclip/alerts/messages_{outcome}")
            batch = {key: due[key] for key in message.keys}
            if delivery.is_sent:
                self._outbox.mark_sent(batch, receiver.key)
                continue
            failure = delivery
            if delivery.reached:
                self._outbox.mark_reached(batch, receiver.key, delivery.reached)
            elif delivery.status not in _REFUSES_CONTENT:
                break
            else:
                refusals += 1
                messages[:0] = in_halves(batch, receiver.room)
        return failure


def _send(
    receiver: Receiver, message: Message, skipped: Collection[str]
) -> Deferred[Delivery]:
    """Send in a daemon thread, since one of Twisted's pool would delay the exit."""
    from twisted.internet import reactor

    sent: Deferred[Delivery] = Deferred()

    def send() -> None:
        reactor.callFromThread(sent.callback, receiver.send(message, skipped))

    Thread(target=send, daemon=True).start()
    return sent.addTimeout(receiver.timeout, reactor).addErrback(lambda _: Delivery())
