"""Scrapy item pipelines, one to a file."""

from newsclip.pipelines.article import ArticlePipeline

__all__ = ["ArticlePipeline"]
