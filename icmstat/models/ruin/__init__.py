"""Gambler's ruin: its solvers and its samplers."""
