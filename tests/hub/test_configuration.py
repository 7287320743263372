"""hub/jupyterhub_config.py, in JupyterHub's own start-up code. No account or port is needed.

benchmarks/hub_access.py checks the same behaviour on a running hub.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

if sys.platform != "linux":
    pytest.skip("The hub runs on Linux.", allow_module_level=True)

import pwd

from jupyterhub import orm
from jupyterhub.app import JupyterHub
from jupyterhub.auth import LocalAuthenticator
from jupyterhub.user import User

CONFIG = Path(__file__).parents[2] / "hub/jupyterhub_config.py"


@pytest.fixture
def start_hub(tmp_path, monkeypatch):
    """Return a function that initialises a hub on one database, with the given roster."""
    shutil.copy(CONFIG, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LocalAuthenticator, "system_user_exists", staticmethod(lambda user: True))
    monkeypatch.setattr(User, "_wait_up", lambda *_: asyncio.sleep(0))  # the HTTP health check
    hubs = []

    async def initialize_hub(roster, options):
        (tmp_path / "students.txt").write_text(roster)
        hubs.append(hub := JupyterHub())
        await hub.initialize(["--JupyterHub.init_spawners_timeout=-1", *options])
        return hub

    with asyncio.Runner() as runner:
        yield lambda roster, *options: runner.run(initialize_hub(roster, options))
    for hub in hubs:
        hub.db.close()


@pytest.fixture
def start_server():
    """Return a function that records a new process as a user's server."""
    shells = []

    def start_process(hub, name, **state):
        # The shell reaps the process, as init does for a server whose hub has exited.
        command = ["sh", "-c", "sh -c 'echo $$; exec cat'; true"]
        shell = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        shells.append(shell)
        spawner = hub.users[name].spawner
        spawner.pid = int(shell.stdout.readline())
        spawner.orm_spawner.server = orm.Server(ip="127.0.0.1", port=1)
        spawner.orm_spawner.state = spawner.get_state() | state
        hub.db.commit()
        return Path(f"/proc/{spawner.pid}")

    yield start_process
    for shell in shells:
        shell.communicate()


def get_users_with_permissions(hub):
    return {user.name for user in hub.db.query(orm.User) if user.roles}


def test_removal_revokes_permissions_and_stops_only_that_server(start_hub, start_server):
    hub = start_hub("ada\nbob\n")
    ada_process, bob_process = start_server(hub, "ada"), start_server(hub, "bob")
    hub = start_hub("ada\n")
    assert get_users_with_permissions(hub) == {"ada"}
    assert ada_process.exists() and hub.users["ada"].spawner.active
    assert not bob_process.exists()


def test_relisted_student_regains_permissions(start_hub):
    start_hub("ada\nbob\n")
    assert get_users_with_permissions(start_hub("")) == set()
    assert get_users_with_permissions(start_hub("bob\n")) == {"bob"}


def test_roster_ignores_case_and_byte_order_mark_and_spares_administrators(start_hub):
    hub = start_hub("\ufeffAda\r\n", "--Authenticator.admin_users=grace")
    assert get_users_with_permissions(hub) == {"ada", "grace"}


def test_stopping_the_hub_leaves_servers_running(start_hub, start_server):
    hub = start_hub("ada\n")
    process = start_server(hub, "ada")
    hub.cleanup_proxy = False  # none was started
    asyncio.run(hub.cleanup())
    assert process.exists()


def test_reused_pid_is_not_taken_for_a_server(start_hub, start_server):
    process = start_server(start_hub("ada\n"), "ada", start_time="0")
    start_hub("")
    assert process.exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can run a process as a given user.")
def test_each_login_updates_the_lessons_and_a_failed_update_still_logs_in(
    start_hub, tmp_path, monkeypatch
):
    account = SimpleNamespace(pw_name="root", pw_uid=0, pw_gid=0, pw_dir=str(tmp_path))
    monkeypatch.setattr(pwd, "getpwnam", lambda name: account)
    authenticator = start_hub("ada\n").authenticator
    monkeypatch.setattr(authenticator, "authenticate", lambda handler, data: data["username"])

    def log_in():
        return asyncio.run(authenticator.get_authenticated_user(None, {"username": "ada"}))

    (tmp_path / "my-course").write_text("A file is in the way.")
    assert log_in()["name"] == "ada"
    (tmp_path / "my-course").unlink()
    assert log_in()["name"] == "ada"
    assert (tmp_path / "my-course/01-model-basics.ipynb").stat().st_mode & 0o777 == 0o600


def test_simultaneous_logins_are_not_limited(start_hub):
    assert start_hub("ada\n").tornado_settings["concurrent_spawn_limit"] == 0
