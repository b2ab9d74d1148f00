"""Builds the egg that `scrapyd-deploy` uploads. Installing never uses this file."""

from setuptools import Distribution, find_packages, setup


class Egg(Distribution):
    def parse_config_files(self, *args, **kwargs):
        """pyproject.toml would displace the entry point that scrapyd needs."""


setup(
    distclass=Egg,
    name="newsclip-egg",
    packages=find_packages(include=["newsclip", "newsclip.*", "settings"]),
    package_data={"newsclip": ["**/*"]},
    exclude_package_data={"newsclip": ["*.pyc"]},
    entry_points={"scrapy": ["settings = settings"]},
)
