"""Makes it safe to restart a kernel that is still starting, as "Run the lesson to here" may."""

import asyncio
from contextlib import suppress

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager

POLL_SECONDS = 0.05


class CourseKernelManager(AsyncMappingKernelManager):
    async def restart_kernel(self, kernel_id: str, now: bool = False) -> None:  # type: ignore[override]
        """Restart only a kernel that is up, and return only when it is up again.

        Otherwise the browser reconnects during a handshake, and the cells that it sends are lost.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(self.kernel_info_timeout):
                while self.kernel_model(kernel_id)["execution_state"] == "starting":
                    await asyncio.sleep(POLL_SECONDS)
        kernel_info_reply = await super().restart_kernel(kernel_id, now)
        await kernel_info_reply
