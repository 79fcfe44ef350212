package dev.stackroll.cluster;

import com.google.common.net.HostAndPort;
import java.util.List;
import java.util.Set;

/**
 * The settings of one node of a cluster.
 *
 * @param members some of the nodes, through which this one finds the rest
 * @param publicHost the address at which the other nodes reach this one
 * @param busPort 0 takes any free port
 */
public record ClusterSettings(
    List<HostAndPort> members,
    String host,
    String publicHost,
    int port,
    int busPort,
    Set<NodeRole> roles) {}
