"""Where the entries of a BibTeX file are. Finding them is far quicker than parsing them, and never fails."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

DEEPEST = 20  # braces within braces; with a limit, those left open cost linear time
BRACED = reduce(lambda inner, _: rf"\{{(?:[^{{}}]++|{inner})*+\}}", range(DEEPEST), r"\{[^{}]*+\}")
_QUOTED = rf'"(?:[^"{{}}]++|{BRACED})*+"'
_BRACKETED = rf'\((?:[^{{}}()"]++|{BRACED}|{_QUOTED})*+\)'
_LEFT_OPEN = r"[{(](?s:.*?)(?=^[ \t]*@|\Z)"
_BLOCK = re.compile(rf"%.*|(?<!\w)@(?P<type>\w++)\s*+(?P<body>{BRACED}|{_BRACKETED}|{_LEFT_OPEN})", re.MULTILINE)
_KEY = re.compile(r"[{(]\s*+([^,\s{}]{1,500})\s*+[,}]")
_COMMENT = re.compile(rf"({BRACED}|{_QUOTED})|(?<=[\s,])%.*")


@dataclass(frozen=True, slots=True)
class Block:
    type: str  # in lower case
    key: str  # empty for a @string, and for an entry that lacks one
    text: str
    start: int

    @property
    def uncommented(self) -> str:
        """Without the `%` lines between fields, which biblatex allows and BibTeX does not."""
        head, brace, rest = self.text.partition("{")
        return head + brace + _COMMENT.sub(r"\1", rest) if "(" not in head else self.text


def blocks_of(bibliography: str) -> Iterator[Block]:
    """The entries and the @string definitions."""
    for match in _BLOCK.finditer(bibliography):
        if (kind := (match["type"] or "comment").lower()) not in ("comment", "preamble"):
            key = _KEY.match(match["body"]) if kind != "string" else None
            yield Block(kind, key[1] if key else "", match[0].rstrip(), match.start())


def entry_keys(bibliography: str) -> list[str]:
    return [block.key for block in blocks_of(bibliography) if block.key]
