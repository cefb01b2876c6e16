"""`evalgate models`: what the endpoint serves."""

from evalgate_core.cli.terminal import say
from evalgate_core.settings import load_settings
from evalgate_core.wording import dollars


def models() -> None:
    """List the models that the endpoint serves, with prices where known."""
    from evalgate_core.models.access import Role, open_endpoint
    from evalgate_core.models.families import families

    settings = load_settings()
    roles: list[Role] = ["model"] if settings.model or not settings.judge else []
    if settings.judge and settings.judge != settings.model:
        roles.append("judge")
    for role in roles:
        endpoint = open_endpoint(role, None)
        rows = [(role.capitalize(), "Family", "Price of a million tokens")]
        for name in endpoint.models():
            price = endpoint.price(name)
            cost = f"{dollars(price[0])} in, {dollars(price[1])} out" if price else "not known"
            rows.append((name, ", ".join(sorted(families(name))) or "not known", cost))
        names, kinds = (max(len(row[column]) for row in rows) for column in (0, 1))
        for name, family, cost in rows:
            say(f"{name:<{names}}  {family:<{kinds}}  {cost}", err=False)
