import {
  Boxes,
  DoorOpen,
  Globe,
  LogIn,
  Server,
  Tags,
  Cable,
  Waypoints,
  type LucideIcon,
} from "lucide-react";
import type { ListedKind } from "@/lib/server/views/facts";

interface KindPage {
  path: string;
  /** The kind's plural. */
  title: string;
  icon: LucideIcon;
  /** The labels of the facts that its list shows. */
  columns: string[];
}

/** In the order of their tabs. */
export const KIND_PAGES: Record<ListedKind, KindPage> = {
  Ingress: {
    path: "/ingresses",
    title: "Ingresses",
    icon: DoorOpen,
    columns: ["Hosts", "Class", "Services", "Address"],
  },
  IngressClass: {
    path: "/ingress-classes",
    title: "IngressClasses",
    icon: Tags,
    columns: ["Controller", "Default", "Ingresses"],
  },
  Gateway: {
    path: "/gateways",
    title: "Gateways",
    icon: LogIn,
    columns: ["Class", "Ports", "Routes", "Address"],
  },
  HTTPRoute: {
    path: "/http-routes",
    title: "HTTPRoutes",
    icon: Globe,
    columns: ["Hosts", "Gateways", "Services"],
  },
  GRPCRoute: {
    path: "/grpc-routes",
    title: "GRPCRoutes",
    icon: Cable,
    columns: ["Hosts", "Gateways", "Services"],
  },
  IngressRoute: {
    path: "/ingress-routes",
    title: "IngressRoutes",
    icon: Waypoints,
    columns: ["Hosts", "Services", "Middlewares"],
  },
  Service: {
    path: "/services",
    title: "Services",
    icon: Server,
    columns: ["Type", "Ports", "Endpoints", "Routes"],
  },
  RayCluster: {
    path: "/ray-clusters",
    title: "RayClusters",
    icon: Boxes,
    columns: ["State", "enableIngress", "Class", "Routes"],
  },
};
