"""How a record and a plan are written for OpenSearch."""

import base64
import hashlib
import re
from typing import Any

from ...records import tokens_of
from ...retrieval.order import natural_key
from ...text.folding import compose, fold
from ..base import EVERY, PARTS, AllOf, AnyOf, Clause, Plan, Record

CERTAIN = "certain"

DEFINITION = {
    "settings": {
        "auto_expand_replicas": "0-1",
        "analysis": {
            # Tokens arrive ready made. The whitespace tokenizer would also split at Unicode's spaces.
            "tokenizer": {"space": {"type": "char_group", "tokenize_on_chars": [" "]}},
            "analyzer": {"ready_made": {"tokenizer": "space"}},
        },
    },
    "mappings": {
        "dynamic": "strict",
        "_source": {"enabled": False},
        "properties": {
            "tokens": {"type": "text", "analyzer": "ready_made", "index_options": "docs", "norms": False},
            "path": {"type": "keyword"},
            "folder": {"type": "keyword", "doc_values": False},
            "composed_path": {"type": "keyword", "doc_values": False},
            "natural_key": {"type": "keyword", "index": False},
            "folded_path": {"type": "keyword", "doc_values": False},
            "stamp": {"type": "keyword", "index": False, "store": True},
            "modified": {"type": "long"},
            **{name: {"type": "long", "index": False} for name in ("failed", "images", "length")},
            **{part: {"type": "binary", "store": True} for part in map(str, PARTS)},
        },
    },
}


def document_id(path: str) -> str:
    # A path can be longer than an id may be.
    return hashlib.sha256(path.encode()).hexdigest()[:32]


def document(record: Record) -> dict[str, Any]:
    folder, slash, _ = compose(record.path).rpartition("/")
    return {
        "tokens": tokens_of(record.parts),
        "path": record.path,
        "folder": folder + slash,
        "composed_path": compose(record.path),
        "natural_key": natural_key(record.path),
        "folded_path": fold(record.path),
        "stamp": record.fingerprint,
        "modified": record.modified,
        "failed": int(record.failed),
        "images": record.images,
        "length": record.length,
        **{part: base64.b64encode(record.parts[part]).decode() for part in PARTS},
    }


def under(prefix: str, field: str = "path") -> dict[str, Any]:
    """A range, since a prefix query's length is limited. "0" is the character after "/"."""
    return {"range": {field: {"gte": prefix, "lt": prefix[:-1] + "0"} if prefix else {"gte": ""}}}


def narrowing(plan: Plan) -> list[dict[str, Any]]:
    filters = [condition(EVERY), condition(plan.possible)]
    if not plan.recursive:
        filters.append({"term": {"folder": plan.prefix}})
    elif plan.prefix:
        filters.append(under(plan.prefix, "composed_path"))
    # Long wildcards are costly to compile, and a part of a hint is a hint too.
    literals = (re.sub(r"[*?\\]", r"\\\g<0>", hint[:40]) for hint in plan.path_hints)
    return filters + [{"wildcard": {"folded_path": f"*{literal}*"}} for literal in literals]


def scoring(plan: Plan) -> dict[str, Any]:
    should = [
        {"constant_score": {"filter": condition(clause), "boost": weight}} for clause, weight in plan.boosts
    ]
    if plan.certain not in (None, EVERY):
        should.append({"constant_score": {"filter": condition(plan.certain), "boost": 0, "_name": CERTAIN}})
    return {"bool": {"filter": narrowing(plan), "should": should}}


def condition(clause: Clause) -> dict[str, Any]:
    if isinstance(clause, str):
        return {"term": {"tokens": clause}}
    if isinstance(clause, AllOf):
        return {"bool": {"filter": list(map(condition, clause.clauses))}}
    if isinstance(clause, AnyOf):
        # This counts as one of the 1,024 clauses that a query may have.
        if all(isinstance(option, str) for option in clause.clauses):
            return {"terms": {"tokens": clause.clauses}}
        return {"bool": {"should": list(map(condition, clause.clauses))}}
    return {"bool": {"must_not": condition(clause.clause)}}
