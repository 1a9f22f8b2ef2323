"""A tick in compiled code. Each module builds on those before it:

state ► occupancy ► paths ► strides ► looking ► detours, parking, yielding ► reviewing, walking
"""
