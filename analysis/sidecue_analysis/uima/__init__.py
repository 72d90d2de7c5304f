"""UIMA's XMI, read and written through dkpro-cassis."""
