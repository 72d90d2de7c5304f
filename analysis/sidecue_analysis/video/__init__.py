"""What the analysers of sound and pictures are built from. Its heavy modules are imported only when one runs."""
