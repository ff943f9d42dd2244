"""pip builds in the source folder, which a global npm install leaves read-only. This builds elsewhere."""

from tempfile import TemporaryDirectory

from setuptools import setup

with TemporaryDirectory() as scratch:
    setup(options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}})
