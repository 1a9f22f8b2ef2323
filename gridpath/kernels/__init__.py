"""Compiled code, over bundles of arrays and numbers. Each package may import those after it:

entry ► output ► search ► rules ► geometry ► the bundles and constants in this folder
"""
