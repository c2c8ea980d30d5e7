# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The rule of 72
#
# Money that grows by r percent a year doubles in about 72 / r years. How close is that?
#
# This notebook is a plain script, in the percent format.

# %%
import math


def doubling_time(rate):
    return math.log(2) / math.log(1 + rate / 100)


# %% Compare the rule with the exact answer
for rate in 1, 2, 4, 8, 16:
    print(f"{rate:2}%: {72 / rate:5.1f} years by the rule, {doubling_time(rate):5.1f} exactly")
