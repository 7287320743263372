"""The course for a class, on one Linux machine. docs/hub.md has the steps."""

import asyncio
import os
import pwd
import sys
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from jupyterhub import orm
from jupyterhub.auth import Authenticator, PAMAuthenticator
from jupyterhub.spawner import LocalProcessSpawner

from regression_course.launch.lab import COURSE_SETTINGS

# This runs as the student. Add `--lessons DIR` to it for your own lessons.
UPDATE = "umask 077; mkdir -p ~/my-course; regression-course update ~/my-course"
UPDATE_TIMEOUT_SECONDS = 60
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])


class RosterAuthenticator(PAMAuthenticator):
    """Blocks every former user. `allowed_users` alone only refuses new logins."""

    async def add_user(self, user: orm.User) -> None:
        # At start-up the hub calls this for each user in its database. It then revokes the
        # permissions of `blocked_users`, and stops their servers.
        if not (self.allow_all or self.check_allowed(user.name)):
            self.blocked_users.add(user.name)
        else:
            await super().add_user(user)


class RestartSafeSpawner(LocalProcessSpawner):
    """Discards a stored pid that another process has reused, as after a reboot.

    The hub runs as root, and would otherwise kill that process.
    """

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"version": 1, "start_time": read_start_time(self.pid)}

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        if state.get("start_time") != read_start_time(self.pid):
            self.clear_state()


async def update_lessons(
    authenticator: Authenticator, _handler: object, authentication: dict[str, Any]
) -> dict[str, Any]:
    """Run `UPDATE` as the student who has logged in. A slow update goes on without the login."""
    try:
        account = pwd.getpwnam(authentication["name"])
        process = await asyncio.create_subprocess_shell(
            UPDATE,
            user=account.pw_uid,
            group=account.pw_gid,
            extra_groups=os.getgrouplist(account.pw_name, account.pw_gid),
            cwd="/",
            env={"HOME": account.pw_dir, "PATH": PATH},
            # The student's process must not hold the terminal or the log of a hub that is root.
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
        )
        if status := await asyncio.wait_for(process.wait(), UPDATE_TIMEOUT_SECONDS):
            raise OSError(f"{UPDATE!r} exited with status {status}")
    except (OSError, KeyError) as error:
        authenticator.log.warning("No update for %s: %r", authentication["name"], error)
    return authentication


def read_start_time(pid: int) -> str | None:
    """Return a process's start time in clock ticks since boot, or None if it does not exist."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19]
    except OSError:
        return None


c = get_config()  # type: ignore[name-defined]  # noqa: F821 (JupyterHub provides it)

# Students log in with this machine's own accounts and passwords, and only if they are listed.
c.JupyterHub.authenticator_class = RosterAuthenticator
ROSTER = Path(__file__).with_name("students.txt")
c.Authenticator.allowed_users = set(ROSTER.read_text("utf-8-sig").split())
c.Authenticator.allow_existing_users = False  # so that removing a name revokes its access
c.JupyterHub.bind_url = "http://127.0.0.1:8000"  # Passwords must arrive through an HTTPS proxy.

# Editing students.txt needs a restart of the hub, which must not stop the class's kernels.
c.JupyterHub.cleanup_servers = False
c.JupyterHub.spawner_class = RestartSafeSpawner
c.JupyterHub.concurrent_spawn_limit = 0  # No limit: the default refuses the 101st student.

# A server may outlast the semester, so the lessons are updated at each login as well as each start.
# A full disk must not lock a student out, so both go on if the update fails.
c.Authenticator.post_auth_hook = update_lessons
c.Spawner.cmd = ["sh", "-c", f'{UPDATE}; exec jupyterhub-singleuser "$@"', "login"]
c.Spawner.default_url = "/lab/tree/my-course/00-start-here.ipynb"
c.Spawner.environment = {
    "PATH": PATH,
    "JUPYTER_CONFIG_PATH": str(COURSE_SETTINGS),
    "JUPYTER_PATH": str(COURSE_SETTINGS),
    "OMP_NUM_THREADS": "1",  # Otherwise every kernel starts a thread on every core.
}
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=3600"]  # frees a closed tab's memory
c.Spawner.http_timeout = 180  # A whole class logs in at once.
