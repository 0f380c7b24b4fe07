import type { App, WorkspaceLeaf } from 'obsidian';

export const PANEL = 'room-wiki';
export const ICON = 'library';

export async function openPanel({ workspace }: App): Promise<WorkspaceLeaf | undefined> {
  const [open] = workspace.getLeavesOfType(PANEL);
  const leaf = open ?? workspace.getRightLeaf(false);
  if (!leaf) return undefined;
  if (!open) await leaf.setViewState({ type: PANEL, active: true });
  await workspace.revealLeaf(leaf);
  return leaf;
}

export function isPanelShown({ workspace }: App): boolean {
  return workspace.getLeavesOfType(PANEL).some(({ view }) => view.containerEl.isShown());
}
