"""Plain words for the errors that newcomers to NumPy, pandas and scikit-learn meet most."""

import re

from ..tracebacks import Error

# The first pattern to match "ErrorType: message" explains it.
EXPLANATIONS = {
    r"has no attribute 'trapz'": "NumPy has renamed np.trapz to np.trapezoid.",
    r"Generator' object has no attribute": (
        "A Generator has no such method: it has integers, random, normal, choice and permutation."
    ),
    r"'NoneType'|NoneType and|0-dimensional": (
        "A value is None or a single number where an array is needed. "
        "Note that shuffle, sort and append work in place, and return None."
    ),
    r"'numpy.ndarray' object has no attribute 'append'": (
        "An array cannot be appended to: collect the values in a list."
    ),
    r"'numpy.ndarray' object has no attribute": (
        "A NumPy array is used as if it were a list, a Series or a DataFrame."
    ),
    r"'list' object has no attribute|operand type.*'list'|multiply sequence|between .*'list'"
    r"|list indices must be .* not (?:tuple|list)": (
        "A list is used as if it were an array: convert it with np.array first."
    ),
    r"only integer scalar arrays": (
        "An array is given where one integer is needed. A list cannot be indexed by an array, "
        "and np.concatenate takes its arrays in one list."
    ),
    r"^NameError": "A name is not defined: check its spelling, and that it is set or imported.",
    r"^KeyError|not a column of the dataframe|only supported for dataframes": (
        "A label is not found. Is the column among those given? Positions need .iloc."
    ),
    r"'groups' parameter should not be None": "The splitter's `split` method needs `groups`.",
    r"^UnboundLocalError": "A variable is used before it has been given a value.",
    r"truth value of an? .*ambiguous": (
        "A whole array is used as one True or False. Combine masks with &, | and ~, "
        "and put each comparison in brackets."
    ),
    r"bitwise_xor|for \^": "In Python a power is written **, not ^.",
    r"ufunc '(?:bitwise_\w+|invert)'|for [&|]:": (
        "&, | or ~ is applied to numbers: put each comparison in its own brackets."
    ),
    r"boolean (?:subtract|negative)": "A mask is negated with ~, not with a minus sign.",
    r"only integers, slices|must be of integer|indices must be integers"
    r"|float\w*' object cannot be interpreted as an integer": (
        "A position or a count is not an integer. Use positions, not the values found there, "
        "and note that / always gives a float."
    ),
    r"boolean index did not match|Item wrong length": (
        "A mask is used on an array of another length: were both cut to the same rows?"
    ),
    r"too many indices|: axis \S+ is out of bounds|tuple index out of|invalid index to scalar": (
        "An array has fewer dimensions than the code assumes."
    ),
    r"kth.*out of bounds": "np.argpartition takes a position, which runs from 0 to n - 1.",
    r"out of bounds|out-of-bounds|index out of range": (
        "A position is past the end of an array. Positions run from 0 to its length minus 1: "
        "check the range of each loop, and that no value is used as a position."
    ),
    r"matmul|not aligned|Incompatible dimensions": (
        "The shapes in a matrix product or a fit do not match: check each transpose, "
        "and that X and y hold the same rows. np.delete needs axis=0 to remove a row."
    ),
    r"indexing arrays could not": "X[rows, columns] pairs the two up: write X[rows][:, columns].",
    r"could not be broadcast|could not broadcast|shape mismatch|same length"
    r"|inconsistent numbers of samples|must match exactly": (
        "Two arrays of different shapes are combined. Should both hold the same rows? "
        "Or is a loop over one of them needed, or a matrix product, written @, not *?"
    ),
    r"Singular matrix": (
        "A matrix has no inverse. Is it the right product? Is a column there twice, as when a "
        "column of ones is added to an X that has one?"
    ),
    r"must be square": "Only a square matrix has an inverse.",
    r"Expected a 2-dim": "One column is given where a table is needed: put its name in a list.",
    r"1-dimensional array given|Expected 2D array": (
        "A 1-D array is given where a table is needed. np.delete needs axis=0 to remove a row."
    ),
    r"expected 1D vector": "np.polyfit takes one predictor as a 1-D array, not a table.",
    r"array element with a sequence|can be converted to Python scalars": (
        "An array is used where one number is needed, or arrays of different lengths are stacked."
    ),
    r"values to unpack|cannot unpack": "The number of names before = is not the number of values.",
    r"Quantiles must be in|Percentiles must be in": (
        "np.quantile takes fractions from 0 to 1, and np.percentile takes percentages."
    ),
    r"larger sample than population": "A bootstrap draws with replacement.",
    r"^ValueError: (?:scale|high - low) < 0|low >= high": (
        "The arguments of a random draw are out of order, or an SD is negative."
    ),
    r"zero-size array|empty sequence|argument is empty|0 sample": (
        "A selection is empty: check the comparison that makes it."
    ),
    r"^ZeroDivisionError": "Something is divided by zero: is a selection empty?",
    r"^NotFittedError": "The model predicts before it has been fitted.",
    r"could not convert string to float": "A column holds text: encode it, or leave it out.",
    r"unknown categories": (
        'New rows hold a category that training did not: set handle_unknown="ignore".'
    ),
    r"Cannot interpret .* as a data type": "A shape is one argument: write np.zeros((rows, cols)).",
    r"array\(\) takes from|stack\(\) takes": "Several arrays go in one list: np.array([a, b]).",
    r"standard_normal\(\)": "standard_normal takes only a size. For a mean and an SD, use normal.",
    r"unexpected keyword argument": "A function is given an option that it does not take.",
    r"fit\(\) missing 1 required|'DataFrame' object has no attribute '_": (
        "A model's class is used in place of a model: add its round brackets."
    ),
    r"required positional|positional arguments? but|multiple values for": (
        "A function is called with too few or too many arguments. Keep the `def` line as given."
    ),
    r"'(?:builtin_function_or_)?method'|'function' object": (
        "A function is named but not called: its round brackets are missing."
    ),
    r"is not callable": "Round brackets follow something that is not a function: index with [].",
    r"not iterable|has no len|not subscriptable|unsized object": (
        "A single number is used as if it were a sequence. To count up to n, write range(n)."
    ),
}


def explain(error: Error) -> str:
    """Say what usually causes this error, or nothing if it is not a common one.

    Examples
    --------
    >>> explain(Error("ZeroDivisionError", "division by zero"))
    'Something is divided by zero: is a selection empty?'
    """
    text = f"{error.kind}: {error.text}"
    return next((says for pattern, says in EXPLANATIONS.items() if re.search(pattern, text)), "")
