"""The macros that complete the extension's functions. Names that start with _ serve the views, and are private."""

from pgnlake.ext import native


def function_macros(db: str) -> str:
    """Return the SQL that gives functions their default variant, or makes a list of their words."""
    statements = []
    for name, (parameters, returns, is_public) in native.SQL_FUNCTIONS.items():
        if is_public and ("variant" in parameters or returns == "VARCHAR[]"):
            signature = ", ".join(parameters)
            body = f"_{name}({signature})"
            if returns == "VARCHAR[]":
                body = f"list_sort(string_split({body}, ' ')[:-2], 'ASC')"
            signature = signature.replace("variant", "variant := ''")
            statements.append(f"CREATE MACRO IF NOT EXISTS {db}.main.{name}({signature}) AS {body};\n")
    return "".join(statements)
