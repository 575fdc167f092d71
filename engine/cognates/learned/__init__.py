"""The default detector: small networks over alignments, sound correspondences and each concept's graph of words."""
