"""Reads result files, Contend's and any other Google Benchmark program's, for every command."""
