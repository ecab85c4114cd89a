import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { PanelAction, PanelServices } from "../shared/panel.ts";

export interface PanelEnvironment {
  emit(action: PanelAction): void;
  services: PanelServices;
}

export const PanelContext = createContext<PanelEnvironment | undefined>(undefined);

export function usePanel(): PanelEnvironment {
  return useContext(PanelContext)!;
}
