"""NetworkX finds paths and flows."""

import pickle
import random
import tempfile

import networkx as nx

graph = nx.gnm_random_graph(400, 4000, seed=1, directed=True)
numbers = random.Random(2)
for _, _, edge in graph.edges(data=True):
    edge.update(weight=numbers.randint(1, 50), capacity=numbers.randint(1, 20))
print(nx.dijkstra_path(graph, 0, 399), nx.bellman_ford_path_length(graph, 0, 399), nx.astar_path(graph, 3, 7))
for method in nx.flow.edmonds_karp, nx.flow.preflow_push, nx.flow.dinitz, nx.flow.boykov_kolmogorov:
    print(nx.maximum_flow_value(graph, 0, 399, flow_func=method))
print(nx.cost_of_flow(graph, nx.max_flow_min_cost(graph, 0, 399)), nx.minimum_cut(graph, 0, 399)[0])
print(nx.minimum_spanning_tree(graph.to_undirected()).size("weight"), nx.diameter(graph))
club = nx.karate_club_graph()
print(nx.betweenness_centrality(club), nx.community.louvain_communities(club, seed=3), nx.max_weight_matching(club))
print(nx.is_isomorphic(club, pickle.loads(pickle.dumps(club))), nx.weisfeiler_lehman_graph_hash(club, "weight"))
print(nx.graph_atlas(100).edges)  # from a data file of the package
with tempfile.TemporaryDirectory() as folder:
    nx.write_edgelist(club, f"{folder}/club.gz")
    print(nx.read_edgelist(f"{folder}/club.gz"))
