"""Finds maths in a run of inline Markdown, by Pandoc's rule for dollar signs."""

import re

ENVIRONMENT = r"\\begin\{(?P<environment>(?:equation|align|alignat|gather|multline)\*?)\}"

# Text may hold maths of its own, between more dollar signs.
_TEXT = r"\\text(?:rm|bf|it)?\{(?:[^{}]|\{[^{}]*\})*+\}"
# Markdown's placeholders start with \x02. One in a formula means that a code span came first.
_MATHS = rf"""
    \$\$(?P<display>(?:{_TEXT}|\\.|[^\\$\x02`])++)\$\$
  | \$(?!\s)(?P<inline>(?:{_TEXT}|\\.|[^\\$\x02`])++)(?<!\s)\$(?!\d)
  | (?P<bare>{ENVIRONMENT}(?:(?!\\begin\{{(?P=environment)\}})[^\x02])*?\\end\{{(?P=environment)\}})
  | (?P<reference>\\(?:eq)?ref\{{[^{{}}\x02]*\}})
"""
# Matching these in the same pass, from left to right, keeps a dollar sign in one from opening a formula.
_NOT_MATHS = r"""
    \\.
  | (?P<unclosed>(?<![^\n])\$\$[ ]*(?![^\n]))
  | \$\$
  | (?<!`)(?P<ticks>`++).{1,2000}?(?<!`)(?P=ticks)(?!`)
  | \]\((?:[^()\s]|\([^()\s]*\))*+(?:\s+"[^"]*")?\)
  | https?://[^\s<>|]*
  | <(?P<code>code|kbd|samp|tt)>.{0,2000}?</(?P=code)>
  | <[A-Za-z][\w-]*+(?:\s+[\w:-]++(?:=(?:"[^"]*"|'[^']*'|[^\s>$]+))?)*+\s*/?>
"""
# The first test lets the search pass over ordinary text quickly.
SCAN = re.compile(rf"(?=[$\\`\]<h])(?:{_MATHS}|{_NOT_MATHS})", re.VERBOSE | re.DOTALL)
MAY_HAVE_MATHS = re.compile(r"\$|\\(?:begin|eqref|ref)\{")


def is_maths(found: re.Match[str]) -> bool:
    return bool(found["display"] or found["inline"] or found["bare"] or found["reference"])
