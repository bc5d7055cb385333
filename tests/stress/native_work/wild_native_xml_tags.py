# expect: time_limit
# Short tags that each cost the parser a long namespace, with no handler to run.
import pyexpat

pyexpat.ParserCreate(None, " ").Parse('<a xmlns:n="' + "u" * 10**6 + '">' + '<b n:k=""/>' * 10**6 + "</a>", True)
