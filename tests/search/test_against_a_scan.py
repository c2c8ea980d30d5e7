"""The index must find exactly what reading every notebook would."""

import random
import re

import pytest
from support.notebooks import code, display, markdown, notebook, png, stream
from support.seen import seen_passages

from jupyter_nbextract.search.retrieval import exact
from jupyter_nbextract.search.text.folding import fold

WORDS = "df DF roc ROC process roc_curve x.y( a_b Straße STRASSE οδος ΟΔΟΣ "
WORDS += "数据 数据集 卷积，网络 ☕ 3.14 2024 é É -> %% %%time := %>% ]).~ ﬁn run_0042 RUN-00421 n1234567890"
COUNT = 240


@pytest.fixture(scope="module")
def library(new_library):
    rng = random.Random(1)

    def text():
        return "".join(rng.choice(WORDS.split()) + rng.choice([" ", " ", "\n", "", "\xa0"]) for _ in range(4))

    def cells():
        return markdown(text()), code(text(), stream(text()), *[display(png())] * rng.randrange(3))

    return new_library(
        {f"{n % 3}/{rng.choice(['df', 'é', 'n'])}{n}.ipynb": notebook(*cells()) for n in range(COUNT)}
    )


@pytest.fixture(scope="module")
def texts(library):
    return {
        f.relative_to(library.root).as_posix(): (*(p.text for p in seen_passages(f)), f.name)
        for f in library.root.rglob("*.ipynb")
    }


def holds(text, term, case, word):
    if not case:
        text, term = fold(text), fold(term)
    before = r"(?<!\w)" if word and re.match(r"\w", term[0]) else ""
    after = r"(?!\w)" if word and re.match(r"\w", term[-1]) else ""
    return re.search(before + re.escape(term) + after, text) is not None


def queries(texts, seed, count):
    rng = random.Random(seed)

    def term():
        text = rng.choice(rng.choice(sorted(texts.values())))
        start = rng.randrange(len(text))
        return rng.choice([text[start : start + rng.randint(1, 8)], rng.choice(WORDS.split())])

    for _ in range(count):
        wanted, unwanted = (
            [term() for _ in range(rng.randrange(3))],
            [term() for _ in range(rng.randrange(2))],
        )
        case, word = rng.random() < 0.25, rng.random() < 0.25
        q = " ".join([*(f'"{t}"' for t in wanted), *(f'-"{t}"' for t in unwanted)])
        expected = {
            path
            for path, places in texts.items()
            if all(any(holds(p, t, case, word) for p in places) for t in wanted)
            and not any(holds(p, t, case, word) for p in places for t in unwanted)
        }
        yield q, {"case": case, "word": word}, expected


def test_results_and_totals(library, texts):
    for q, options, expected in queries(texts, 2, 150):
        assert sorted(library.paths(q, limit=500, **options)) == sorted(expected), (q, options)
        first = library.search(q, limit=1, **options)
        assert (first["total"], first["total_is_exact"]) == (len(expected), True), (q, options)


@pytest.mark.parametrize("figures", [False, True])
def test_paging_neither_skips_nor_repeats_even_when_the_total_is_a_minimum(
    library, texts, monkeypatch, figures
):
    monkeypatch.setattr(exact, "SMALL_COUNTING_BYTES", 0)
    minimums = 0
    for q, options, _ in queries(texts, 3, 14):
        whole = library.search(q, limit=500, figures=figures, **options)["results"]
        counted = library.search(q, limit=0, count=True, figures=figures, **options)
        assert (counted["total"], counted["total_is_exact"]) == (len(whole), True)
        for offset in range(0, len(whole), 45):
            page = library.search(q, limit=45, offset=offset, figures=figures, **options)
            assert page["results"] == whole[offset : offset + 45], (q, offset)
            assert page["total"] == len(whole) or (page["total"] < len(whole) and page["total_is_minimum"])
            assert page["total"] > offset + 45 or len(whole) <= offset + 45
            minimums += not page["total_is_exact"]
    assert minimums


@pytest.mark.parametrize("pattern", ["^roc", "proc(ess)?$", "数据.?网|x\\.y", "roc_?cur+ve", "df+ [0-9]"])
def test_patterns(library, texts, pattern):
    expected = {
        path for path, places in texts.items() if any(re.search(pattern, p, re.I | re.M) for p in places)
    }
    assert set(library.paths(pattern, regex=True, limit=500)) == expected
