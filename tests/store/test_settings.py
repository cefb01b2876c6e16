import base64
import json

import pytest

from evalgate_core.errors import SettingsError
from evalgate_core.settings import Endpoint, load_settings

URL = "https://project.example"


def token(role):
    claims = base64.urlsafe_b64encode(json.dumps({"role": role}).encode()).decode().rstrip("=")
    return f"header.{claims}.signature"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(secrets=None, **variables):
        if secrets:
            (tmp_path / ".streamlit").mkdir(exist_ok=True)
            (tmp_path / ".streamlit" / "secrets.toml").write_text(secrets)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load


def test_with_nothing_set_data_is_embedded_and_no_model_is_called(load):
    settings = load()
    assert (settings.supabase, settings.model, settings.judge) == (None, None, None)
    assert settings.may_use_models("anyone@example.com")


def test_the_environment_overrides_the_secrets_file(load):
    secrets = f'SUPABASE_URL = "{URL}/"\nSUPABASE_KEY = "file"\nEVALGATE_MODEL_USERS = ["A@x.org"]'
    settings = load(secrets, SUPABASE_KEY=token("anon"))
    assert settings.supabase == Endpoint(URL, token("anon"))
    assert settings.may_use_models("a@X.org")
    assert not settings.may_use_models("stranger@x.org")
    assert load(SUPABASE_URL="", SUPABASE_KEY="").supabase is None


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"SUPABASE_URL": URL}, "SUPABASE_KEY is not set"),
        ({"SUPABASE_KEY": "sb_publishable_x"}, "SUPABASE_URL is not set"),
        ({"SUPABASE_URL": URL, "SUPABASE_KEY": "sb_secret_hush"}, "secret or service-role"),
        ({"SUPABASE_URL": URL, "SUPABASE_KEY": token("service_role")}, "secret or service-role"),
        ({"SUPABASE_URL": "hush", "SUPABASE_KEY": URL}, "SUPABASE_URL must be an address"),
        ({"EVALGATE_MODEL_URL": "http://host:port"}, "EVALGATE_MODEL_URL must be an address"),
        ({"EVALGATE_MODEL_URL": URL, "EVALGATE_MODEL_KEY": "“hush”"}, "Copy it again"),
        ({"EVALGATE_MODEL_TIMEOUT": "nan"}, "number of seconds"),
        ({"secrets": "SUPABASE_KEY = hush"}, "secrets.toml cannot be read"),
    ],
)
def test_a_bad_setting_is_named_and_its_secret_is_not(load, given, cause):
    with pytest.raises(SettingsError, match=cause) as refusal:
        load(**given)
    assert "hush" not in str(refusal.value)


def test_the_model_key_goes_to_no_other_address_and_into_no_log(load):
    settings = load(EVALGATE_MODEL_URL=URL, EVALGATE_MODEL_KEY="hush", EVALGATE_PASSWORD="hush")
    assert settings.judge == Endpoint(URL, "hush")
    assert "hush" not in repr(settings)
    assert load(EVALGATE_JUDGE_URL="https://judge.example").judge.key == ""
