"""The papers' equations, one loop for each sum and product, in float64. Slow, and plain enough to check by eye."""

import math

import numpy as np
from scipy.stats import multivariate_normal


def items_of(works, row):
    """A word is its column, as often as it is counted; a region is its features."""
    counts = works.words[[row]].toarray()[0]
    words = [word for word, count in enumerate(counts) for _ in range(int(count))]
    return words + list(works.regions[works.offsets[row] : works.offsets[row + 1]])


class Literal:
    def __init__(self, parameters):
        self.parameters, parents = parameters, parameters.topology.parents.tolist()
        self.paths = []
        for leaf in (node for node in range(len(parents)) if node not in parents):
            self.paths.append([leaf])
            while parents[self.paths[-1][0]] >= 0:
                self.paths[-1].insert(0, parents[self.paths[-1][0]])
        self.clusters = range(len(self.paths))
        gaussians, self.normals = parameters.gaussians, []
        for mean, entries in zip(gaussians.means, gaussians.covariances, strict=True):
            covariance = np.zeros((len(mean), len(mean)))
            covariance[gaussians.pairs] = covariance[gaussians.pairs[::-1]] = entries
            self.normals.append(multivariate_normal(mean + gaussians.origin, covariance))
        self.densities = {}

    def emission(self, item, node):
        """P(i | l, c)."""
        if isinstance(item, int):
            return float(self.parameters.words[item, node])
        if (key := (item.tobytes(), node)) not in self.densities:
            self.densities[key] = float(self.normals[node].pdf(item))
        return self.densities[key]

    def by_level(self, item, c, weights):
        return [self.emission(item, node) * weights[level] for level, node in enumerate(self.paths[c])]

    def in_cluster(self, items, c, weights):
        return math.prod(sum(self.by_level(item, c, weights)) for item in items)

    def level_weights(self, items, c, refits):
        """P(l | c) with no refits, and otherwise P(l | c, d) by that many steps of EM."""
        weights = self.parameters.level_weights[c, : len(self.paths[c])].astype(float)
        for _ in range(refits if items else 0):
            joints = [np.array(self.by_level(item, c, weights)) for item in items]
            weights = sum(joint / joint.sum() for joint in joints) / len(items)
        return weights

    def joint(self, items, refits):
        """The terms of equation 1, or of equation 2 with no refits."""
        return np.array(
            [
                float(self.parameters.priors[c]) * self.in_cluster(items, c, self.level_weights(items, c, refits))
                for c in self.clusters
            ]
        )

    def query(self, query, items, refits):
        """Equation 3, or equation 4 with no refits."""
        joint = self.joint(items, refits)
        return sum(
            self.in_cluster(query, c, self.level_weights(items, c, refits)) * joint[c] / joint.sum()
            for c in self.clusters
        )

    def annotation(self, regions, refits):
        """Equation 5, normalised."""
        scores = np.array([self.query([word], regions, refits) for word in range(len(self.parameters.words))])
        return scores / scores.sum()

    def responsibilities(self, items, refits):
        """The hidden variables: (item, cluster, level, node, the chance that the item came from there)."""
        joint = self.joint(items, refits)
        for c in self.clusters:
            weights = self.level_weights(items, c, refits)
            for item in items:
                shares = self.by_level(item, c, weights)
                for level, node in enumerate(self.paths[c]):
                    yield item, c, level, node, joint[c] / joint.sum() * shares[level] / sum(shares)
