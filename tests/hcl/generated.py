"""Seeded Terraform expressions. In a recipe, «kind» stands for any expression of that kind."""

import random
import re

LITERALS = {
    "n": ["0", "1", "2", "3", "7", "-1", "-4", "10", "255", "0.5", "2.25", "-1.5", "0.1", "1e3", '"3"'],
    "i": ["0", "1", "2", "3"],
    "s": [
        '""',
        '"a"',
        '"b"',
        '"ab"',
        '"Hello World"',
        '"a-b_c"',
        '" x y "',
        '"10"',
        '"a,b,,c"',
        r'"l1\nl2\n"',
        '"/a/b.tf"',
        '"<é>"',
        r'"q\"\\"',
        '"$${x}"',
        '"true"',
        '"a/"',
    ],
    "b": ["true", "false", '"true"'],
    "l": [
        "[]",
        '["a"]',
        '["b", "a", "b"]',
        '["x", "", "10", "9"]',
        "[3, 1, 2]",
        '[1, "a"]',
        '[10, 9, true, "z"]',
    ],
    "m": ["{}", "{ a = 1 }", '{ b = "x", a = "y" }', '{ a = 1, ab = "2" }', '{ "a" : true, c = null }'],
    "cidr": ['"10.0.0.0/16"', '"10.1.2.3/23"', '"192.168.0.0/30"', '"fd00:1::/56"', '"10.0.0.0"'],
    "re": [
        '"[a-z]+"',
        '"(a)(b)?"',
        r'"^\\w+$"',
        '"(?P<x>[a-z])(?P<y>.)"',
        '"b*"',
        r'"\\d{1,2}"',
        '"(?i)h|,"',
        '"[[:alpha:]-]"',
        '"2$"',
        r'"[^\\s,]*?"',
    ],
    "verb": [
        '"%s"',
        '"%5s|"',
        '"%-5s|"',
        '"%q"',
        '"%v"',
        '"%.1s"',
        '"%#v"',
        '"%[1]s%[1]s%%"',
        '"%t"',
        '"%03s"',
    ],
    "nverb": [
        '"%d"',
        '"%03d"',
        '"%+d"',
        '"%-4d|"',
        '"%x"',
        '"%.2f"',
        '"%f"',
        '"%6.1f"',
        '"%v"',
        '"%.0f"',
        '"%b"',
    ],
}

RECIPES = {
    "n": """
        «n» + «n» ; «n» - «n» ; «n» * «n» ; «n» / «n» ; («n») % «i» ; -(«n») ; «n» -1 ; «n» + «n» * «n» - «n»
        abs(«n») ; ceil(«n») ; floor(«n») ; signum(«n») ; max(«n», «n») ; min([«n», «n»]...) ; sum([«n», «n»])
        pow(«i», «i») ; floor(log(«i» + 9, 7)) ; parseint("1f", 16) ; parseint(«s», 10) ; tonumber(«s»)
        length(«s») ; length(«l») ; length(«m») ; index(«l», "a") ; («b» ? «n» : «n»)
    """,
    "s": r"""
        "a${«s»}b${«n»}" ; "${«s»}" ; " ${~ «b» ~} " ; "%{ if «b» }y%{ else } n %{~ endif }"
        "%{ for k, v in «l» ~} ${k}=${v},%{ endfor }" ; («b» ? «s» : «n»)
        lower(«s») ; upper(«s») ; title(«s») ; trimspace(«s») ; chomp(«s») ; strrev(«s») ; basename(«s»)
        dirname(«s») ; trim(«s», "a ") ; trimprefix(«s», «s») ; trimsuffix(«s», "b") ; join(«s», «l»)
        substr(«s», «i», «i») ; substr(«s», -«i», -1) ; substr(«s», -«i», «i») ; indent(«i», «s»)
        replace(«s», «s», «s») ; replace(«s», "/${«re»}/", "<$1$${x}$0$$>") ; format(«verb», «s»)
        format(«nverb», «n») ; format("%s-%v", «n», «l») ; format("%s", «s», «s») ; tostring(«n»)
        md5(«s») ; sha1(«s») ; sha256(«s») ; sha512(«s») ; base64sha256(«s») ; base64sha512(«s»)
        base64encode(«s») ; base64decode(base64encode(«s»)) ; base64decode(«s») ; urlencode(«s»)
        uuidv5("url", «s») ; uuidv5("6ba7b810-9dad-11d1-80b4-00c04fd430c8", «s») ; jsonencode([«m», «s», «n»])
        cidrhost(«cidr», «n») ; cidrnetmask(«cidr») ; cidrsubnet(«cidr», «i», «i») ; coalesce(«s», null, «n»)
        nonsensitive(sensitive(«s»)) ; element(«l», «i») ; «l»[«i»] ; «m».a ; «m»[«s»] ; one(«l»)
        lookup(«m», «s», «s») ; lookup(tomap({ a = "x" }), «s», «n») ; try(«m».b, «l»[2], «s»)
    """,
    "b": """
        («n» < «n») ; («n» >= «n») ; («n» > «n») ; («n» <= «n») ; («s» == «s») ; («n» != «n») ; («l» == «l»)
        («m» == «m») ; («s» == null) ; !«b» ; !!«b» ; («b» && «b») ; («b» || «b» && «b») ; tobool(«s»)
        startswith(«s», «s») ; endswith(«s», «s») ; strcontains(«s», «s») ; contains(«l», «s»)
        alltrue([«b», «b»]) ; anytrue([«b», null]) ; can(regex(«re», «s»)) ; can(«m».a) ; tobool(«b»)
    """,
    "l": """
        [«s», «n»] ; [for v in «l» : upper(v) if v != "a"] ; [for k, v in «m» : k] ; [for i, v in «l» : i]
        [{ a = «s» }, { a = «n» }][*].a ; «m»[*].a ; [{ a = «l» }].*.a[0] ; («b» ? «l» : «l»)
        split(",", «s») ; split("", «s») ; regexall("[a-z]", «s») ; formatlist("%s:%s", «l», «s») ; range(«i»)
        range(«n», «i») ; range(0, «i», 0.5) ; cidrsubnets(«cidr», «i», 4, 2) ; tolist(«l») ; toset(«l»)
        coalescelist(«l», «l») ; compact(«l») ; concat(«l», «l») ; distinct(«l») ; flatten([«l», [«l», «s»]])
        keys(«m») ; values(«m») ; reverse(«l») ; slice(«l», «i», «i») ; sort(«l») ; setunion(«l», «l»)
        setintersection(«l», «l») ; setsubtract(«l», «l») ; matchkeys(["x", "y"], [«s», "a"], ["a", «s»])
    """,
    "m": """
        { a = «s», (lower(«s»)) = «n» } ; { for v in «l» : v => «n» } ; merge(«m», null, «m») ; tomap(«m»)
        zipmap(["a", «s»], [«n», «s»]) ; jsondecode(jsonencode(«m»)) ; («b» ? «m» : «m»)
    """,
    "nested": r"""
        chunklist(«l», «i») ; transpose({ a = «l», b = «l» }) ; setproduct(«l», «l») ; regex(«re», «s»)
        setproduct(toset(«l»), ["q", "p"]) ; regexall(«re», «s») ; { for i, v in «l» : v => i... }
        toset([{ n = «n», s = «s» }, { n = «n», s = «s» }, { n = 9, s = "z" }])
        [{ a = [{ b = «s» }] }][*].a[*].b ; [[«l»]].0[0] ; («b» ? { x = «l» } : { x = «l», y = «l» })
        jsondecode("{\"a\": [1.50, null, \"\\u00e9\"]}") ; jsondecode(«s»)
    """,
}
_CHOICES = {kind: [r.strip() for r in re.split(r" ; |\n", text.strip())] for kind, text in RECIPES.items()}


def expressions(seed, rounds):
    """Every recipe once a round. Later rounds nest other recipes inside."""
    generator = random.Random(seed)

    def fill(recipe, depth):
        return re.sub("«(.+?)»", lambda match: of_kind(match[1], depth), recipe)

    def of_kind(kind, depth):
        if depth and kind in _CHOICES and generator.random() < 0.6:
            return f"({fill(generator.choice(_CHOICES[kind]), depth - 1)})"
        return generator.choice(LITERALS[kind])

    recipes = [recipe for choices in _CHOICES.values() for recipe in choices]
    return [fill(recipe, max(turn % 4 - 1, 0)) for turn in range(rounds) for recipe in recipes]
