"""The default learner: the paper's idea, with queries that hardly grow with the sample.

The paper's algorithm tests every candidate on every row, and each such test is a query. But to test
a finished network on a labelled row costs none. So this learner builds a network from a few rows,
tests it on all of them for free, and spends queries only where it is wrong.

The draft
---------

The network under construction is a `draft.Draft`: a tree of nodes. A `node.Node` is one unit
together with its own `Problem`, whose variables are inputs and the node's children, and whose
sample is the few examples that this unit has been given. A node's problem is a projection of the
target, so the oracle can be asked what the node *should* output on any row. That is how a mistake
at the top is traced to the node that made it.

Suppose that the target is `(a AND b) OR (c AND d)`, and that there is a fifth column e.

1. The draft starts as one node that reads nothing. Two rows with different labels are bisected
   until they differ in one column, which must then matter (`relevance`). So a, b, c and d come
   in, each with a justifying row, and e never does.
2. The node tries to be one unit. No unit fits its examples, so it guesses a group of variables
   that act through one bit, say {a, b}, and checks the guess on its examples (`groups`).
3. The group moves to a new child, and the node reads the child's bit in their place. Both are
   *settled* in the same way: `a AND b` is one unit, and so is `bit OR (c AND d)`.
4. If a later row is wrong, the nodes at fault take it as an example, and only they are settled
   again. If the row shows that a child is no subnetwork after all, its parent takes its variables
   back. If the row needs an input that is not read yet, the root gets it as in step 1.

A wide tree over bits is *hasty*: its nodes keep few examples, and look for their splits side by
side (`inquiry`).

Where no unit fits and no guess works, `stuck` falls back on the paper's full search, or finds a
few rows that rule out every network.

The loop
--------

`loop.Frugal.__call__` improves the draft in these phases, and starts again from `fit_the_sample`
after any that changes it:

    first_draft           grow a draft from a few rows of each label
    fit_the_sample        mend it until it is right on every row of the sample
    probe_unread_inputs   ask whether an input that it ignores matters next to a boundary
    mend_disagreements    mend it where any answer so far, in the sample or not, says otherwise
    pin_boundaries        give each unit over numbers examples close to both sides of its boundary
    write_out             turn it into a network
    mend_counterexample   in exact learning, mend it where z3 finds it wrong
    challenge             otherwise split off gates, look for rows that show it wrong, and mend it

`simplify` then merges units and shrinks weights. Only `fit_the_sample` is needed for the promise
that the network agrees with the sample. The three phases after it make the network better on new
rows, and get a limited number of rounds.

Read `loop` first, then `draft` and `node`. `npn.learner.problem` explains wide and narrow rows.
"""
