import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { PanelAction, PanelServices } from "../shared/panel.ts";

export interface Surroundings {
  emit(action: PanelAction): void;
  services: PanelServices;
}

export const PanelContext = createContext<Surroundings | undefined>(undefined);

export function usePanel(): Surroundings {
  return useContext(PanelContext)!;
}
