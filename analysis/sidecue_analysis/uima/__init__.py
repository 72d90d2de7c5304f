"""UIMA's XMI, read and written through dkpro-cassis."""

from sidecue_analysis.uima.reader import read_xmi
from sidecue_analysis.uima.writer import write_xmi

__all__ = ["read_xmi", "write_xmi"]
