import subprocess
import venv

REQUIREMENTS = {"posting": ["posting"], "harlequin": ["harlequin"], "torch": ["torch", "numpy"]}


class Peers:
    """Each in an environment of its own, made on first use."""

    def __init__(self, folder):
        self._folder = folder

    def program(self, peer, name=None):
        place = self._folder / peer
        if not place.exists():
            print(f"installing {peer} in {place}", flush=True)
            venv.create(place, with_pip=True)
            install = [place / "bin/python", "-m", "pip", "install", "-q", *REQUIREMENTS[peer]]
            subprocess.run(install, check=True)
        return str(place / "bin" / (name or peer))
