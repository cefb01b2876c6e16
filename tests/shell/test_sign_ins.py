"""How long a sign-in and its ticket last."""

from evalgate_ui.account import sign_ins


def test_a_ticket_works_once(session):
    sign_in = sign_ins.begin(session)
    ticket = sign_in.ticket
    assert sign_ins.redeem("") is None
    assert sign_ins.redeem(ticket) is sign_in
    assert sign_ins.redeem(ticket) is None


def test_an_old_ticket_is_refused_and_an_old_sign_in_ends(session):
    sign_in = sign_ins.begin(session)
    sign_in.started -= 3600
    assert sign_ins.redeem(sign_in.ticket) is None
    assert sign_ins.find(sign_in.id) is sign_in
    sign_in.started -= sign_ins.LIFETIME_SECONDS
    assert sign_ins.find(sign_in.id) is None
