# Reads sources, each after a line with its length, and answers each with a line: its faults, as JSON.
import builtins, json, symtable, sys, warnings

warnings.simplefilter("ignore")


def tables(table):
    yield table
    for child in table.get_children():
        yield from tables(child)


def faults(source):
    try:
        compile(source, "file", "exec", dont_inherit=True)
        # Deferred annotations would hide their names from the symbol table.
        top = symtable.symtable(source.replace(b"from __future__ import annotations", b"pass"), "file", "exec")
    except (SyntaxError, ValueError):
        return ["does not parse"]
    bound, used = set(dir(builtins)), set()
    for table in tables(top):
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
                if symbol.is_referenced():
                    used.add(symbol.get_name())
    return ["undefined name " + name for name in sorted(used - bound) if not name.startswith("__")]


for length in sys.stdin.buffer:
    print(json.dumps(faults(sys.stdin.buffer.read(int(length)))), flush=True)
