"""Says in tokens which notebooks may match a query, which surely do, and which to try first."""

import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..backends.base import EVERY, Clause, Plan, Without, all_of, any_of
from ..matching.pattern import required_text
from ..query import FigureSet, Filter, Query, Request
from ..text.folding import compose, fold
from . import tokens, weights
from .grams import GRAM
from .numbered_names import serials

# These keep a plan small for any query. Leaving a term out only means more checking.
MAX_TERMS = 8
_MAX_GRAMS, _MAX_MARKS, _MAX_SERIALS = 14, 4, 2
_MAX_WORDS = 10


def plan(request: Request, term_weights: Sequence[float], *, figures: FigureSet | None) -> Plan:
    query = request.query
    needed = [_facets(query.filters), tokens.facet_token("has", figures) if figures else EVERY]
    if query.regex:
        if len(alternatives := required_text(compose(query.terms[0]))) <= MAX_TERMS:
            needed.append(any_of(may_hold(" ".join(runs)) for runs in alternatives))
    else:
        needed += map(may_hold, sorted(query.terms, key=len, reverse=True)[:MAX_TERMS])
    # Tokens describe the whole notebook, without case; any other question needs the text itself.
    decisive = not (query.case or query.word or query.regex or figures) and query.kinds is None
    if decisive:
        needed += (Without(proof) for term in query.excluded[:MAX_TERMS] if (proof := _surely_holds(term)))
    # The index counts a notebook's images. Its other figures are counted from its details.
    is_listing = not (query.terms or query.excluded) and figures in (None, "image")
    return Plan(
        possible=all_of(needed),
        certain=_certain(query) if decisive or is_listing else None,
        boosts=tuple(_boosts(query, term_weights)) if request.ranked else (),
        prefix=request.folder and compose(request.folder) + "/",
        recursive=request.recursive,
        path_hints=tuple(found.value for found in query.filters if found.key == "path" and not found.negated),
        counts_images=figures == "image",
        order=request.sort if request.sort in ("path", "natural") else "modified",
    )


def partly_indexed(request: Request) -> Plan:
    within = plan(request, [], figures=None)
    return replace(within, possible=all_of([tokens.facet_token(*tokens.PARTLY_INDEXED), within.possible]))


def may_hold(term: str) -> Clause:
    folded = fold(term).encode()
    marks = [tokens.PUNCTUATION + gram for gram in _grams(tokens.punctuation(folded))]
    numbers = (
        any_of([tokens.SERIAL + serial, tokens.SERIAL + tokens.ANY_SERIAL])
        for serial in islice(serials(folded), _MAX_SERIALS)
    )
    return all_of([*_spread(_grams(_runs(term)), _MAX_GRAMS), *_spread(marks, _MAX_MARKS), *numbers])


def _label_may_hold(term: str, label: str) -> Clause:
    """Labels only help the first order, and a few grams say enough."""
    return all_of(_spread([label + gram for gram in _grams(_runs(term)) if len(gram) == GRAM], 4))


def _grams(runs: list[str]) -> list[str]:
    return [run[start : start + GRAM] for run in runs for start in range(max(1, len(run) - GRAM + 1))]


def _spread(grams: list[str], most: int) -> list[str]:
    return grams[:: len(grams) // most + 1] + grams[-1:]


def _runs(term: str) -> list[str]:
    return tokens.runs(fold(term).encode())


def _is_gram(term: str) -> bool:
    folded = fold(term)
    return 0 < len(folded) <= GRAM and (_runs(term) == [folded] or not folded.strip(string.punctuation))


def _surely_holds(term: str) -> Clause | None:
    folded = fold(term)
    if _is_gram(term):
        return may_hold(term)
    if [word for run in _runs(term) for word in tokens.words(run)] == [folded]:
        return any_of(tokens.word_token(tier, folded) for tier in range(len(tokens.TIERS)))
    return None


def _certain(query: Query) -> Clause | None:
    if max(len(query.terms), len(query.excluded)) > MAX_TERMS:
        return None
    # A term that is one gram is settled by the narrowing itself.
    proofs = [_surely_holds(term) for term in query.terms if not _is_gram(term)]
    proofs += [Without(may_hold(term)) for term in query.excluded if not _is_gram(term)]
    return None if None in proofs else all_of(filter(None, proofs))


def _facets(filters: Sequence[Filter]) -> Clause:
    clauses: list[Clause] = []
    # A notebook has one language, kernel and format, so several of those can only mean "or".
    choices: dict[str, list[Clause]] = {"lang": [], "kernel": [], "format": []}
    for key, value, negated in filters:
        if key != "path":
            token = tokens.facet_token(key, value)
            if negated:
                clauses.append(Without(token))
            else:
                choices.get(key, clauses).append(token)
    return all_of([*clauses, *(any_of(options) for options in choices.values() if options)])


def _boosts(query: Query, term_weights: Sequence[float]) -> Iterator[tuple[Clause, int]]:
    """Weights are whole numbers, so that every back end adds them up to the same score."""
    words_left = _MAX_WORDS
    for term, idf in zip(query.terms, term_weights, strict=False):
        if query.regex:
            term = " ".join(run for runs in required_text(term) for run in runs)
        words = [word for run in _runs(term) for word in tokens.words(run)][: min(4, words_left)]
        words_left -= len(words)
        for word in words:
            forms = word, word + "s", word.removesuffix("s")
            for tier, strength in enumerate(tokens.TIERS):
                weight = 100 * idf * (weights.WHOLE_WORD + strength) / len(words)
                yield any_of(tokens.word_token(tier, form) for form in forms), round(weight)
        for prefix, strength in (tokens.TITLE, weights.TITLE), (tokens.HEADING, weights.HEADING):
            if (clause := _label_may_hold(term, prefix)) != EVERY:
                yield clause, round(100 * idf * weights.PART_OF_WORD * strength)
