"""Shows the verdicts on a page: a status on each identifier, and a sentence at the start of each reading list."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from typing import TYPE_CHECKING

from mkdocs_concepts import templating
from mkdocs_concepts.arxiv.claims import Claim, claim_in_prose, claim_of_entry
from mkdocs_concepts.arxiv.prose import ListedItem, claim_mark
from mkdocs_concepts.arxiv.shown import LISTS, SIGHTINGS, claim_of_sighting
from mkdocs_concepts.arxiv.verdicts import Status, Verdict
from mkdocs_concepts.byline import long_date
from mkdocs_concepts.cite import markup
from mkdocs_concepts.cite.references import reference_to

if TYPE_CHECKING:
    from mkdocs_concepts.cite.entries import Entry
    from mkdocs_concepts.facts import Facts

_START_TAG = re.compile(r'<(?P<name>[a-zA-Z][\w-]*)(?:[^"<>]++|"[^"]*+")*+>')
_DATA = re.compile(r' data-((?:arxiv|cite)-[a-z]+)="([^"]*)"')
_STATUS = re.compile(r' data-arxiv-status="[^"]*"')
_END_OF_REFERENCE = re.compile(r' <a class="concepts-back"|</p>|</li>')
_UNCHECKED = Verdict(Status.UNCHECKED)

Edit = tuple[int, int, str]


class Labeller:
    """It runs on every page at every rebuild, so it splices strings and parses no page."""

    def __init__(self, verdicts: Mapping[Claim, Verdict], library: Mapping[str, Entry]) -> None:
        self._verdicts = verdicts
        self._library = library
        self._labels: dict[tuple[object, ...], str] = {}
        # An entry with no well-formed identifier has no link to put a label on.
        self._unlinked = {c.entry.key: c for c in verdicts if c.entry and c.eprints[0].fault}

    def label(self, html: str, facts: Facts) -> str:
        edits = [*self._statuses(html, facts), *self._summaries(html, facts), *self._malformed_entries(html)]
        parts, done = [], 0
        for start, end, text in sorted(edits):
            parts += [html[done:start], text]
            done = end
        return "".join([*parts, html[done:]])

    def _statuses(self, html: str, facts: Facts) -> Iterator[Edit]:
        marked = {claim_mark(sighting): sighting for sighting in facts.all(SIGHTINGS)}
        for tag in _tags_with(" data-arxiv-status=", html):
            data = {name: unescape(value) for name, value in _DATA.findall(tag[0])}
            if "arxiv-key" in data:
                claim = self._claim_of_key(data["arxiv-key"])
            elif data.get("arxiv-claim", "-") in marked:
                claim = claim_of_sighting(marked[data["arxiv-claim"]])
            else:
                claim = claim_in_prose((data.get("arxiv-id", ""),))
            verdict = self._verdicts.get(claim, _UNCHECKED) if claim else _UNCHECKED
            yield *tag.span(), _STATUS.sub(f' data-arxiv-status="{verdict.status}"', tag[0])
            closing = html.find(f"</{tag['name']}>", tag.end())
            after = tag.end() if closing < 0 else closing + len(tag["name"]) + 3
            yield after, after, self._label(verdict)

    def _malformed_entries(self, html: str) -> Iterator[Edit]:
        for tag in _tags_with(" data-cite-key=", html) if self._unlinked else ():
            claim = self._unlinked.get(unescape(dict(_DATA.findall(tag[0])).get("cite-key", "")))
            if claim and (end := _END_OF_REFERENCE.search(html, tag.end())):
                shown = templating.render(
                    "arxiv/malformed.html", identifier=claim.id, key=claim.entry and claim.entry.key
                )
                yield end.start(), end.start(), f"{shown}{self._label(self._verdicts[claim])}"

    def _summaries(self, html: str, facts: Facts) -> Iterator[Edit]:
        for items, tag in zip(facts.all(LISTS), _tags_with(" data-reading-list", html), strict=False):
            if items:
                yield tag.end(), tag.end(), self._summary(items)

    def _summary(self, items: Sequence[ListedItem]) -> str:
        verdicts = []
        without_identifier = []
        for item in {item["key"] or index: item for index, item in enumerate(items)}.values():
            key, sighting = item["key"], item["sighting"]
            if claim := self._claim_of_key(key) if key else sighting and claim_of_sighting(sighting):
                verdicts.append(self._verdicts.get(claim, _UNCHECKED))
            elif key and key in self._library:
                reference = reference_to(self._library[key])
                without_identifier.append((f"{reference.label} ({reference.year})", f"#{markup.fragment(key)}"))
            else:
                without_identifier.append((item["label"], ""))
        # A mismatch within the entry itself, or a malformed identifier, is known without asking arXiv.
        checked = [v for v in verdicts if v.checked and v.status is not Status.UNCHECKED]
        dates = sorted({verdict.checked for verdict in checked if verdict.checked})
        return templating.render(
            "arxiv/summary.html",
            total=len(verdicts) + len(without_identifier),
            checked=len(checked),
            statuses=Counter(str(verdict.status) for verdict in checked),
            unchecked=len(verdicts) - len(checked),
            dates=[long_date(date) for date in dict.fromkeys(dates[:1] + dates[-1:])],
            without_identifier=without_identifier,
        )

    def _claim_of_key(self, key: str) -> Claim | None:
        return claim_of_entry(self._library[key]) if key in self._library else None

    def _label(self, verdict: Verdict) -> str:
        look = verdict.status, verdict.checked, verdict.parts, verdict.withdrawal
        if look not in self._labels:
            date = verdict.checked and long_date(verdict.checked)
            self._labels[look] = str(templating.render("arxiv/label.html", verdict=verdict, date=date))
        return self._labels[look]


def _tags_with(attribute: str, html: str) -> Iterator[re.Match[str]]:
    """The start tags that have an attribute. The same words in text, as in a manual's example, are passed over."""
    position = html.find(attribute)
    while position >= 0:
        tag = _START_TAG.match(html, max(0, html.rfind("<", 0, position)))
        is_in_tag = tag and tag.end() > position and html.count('"', tag.start(), position) % 2 == 0
        if tag and is_in_tag:
            yield tag
        position = html.find(attribute, tag.end() if tag and is_in_tag else position + 1)
