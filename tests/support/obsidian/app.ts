import manifest from '../../../manifest.json';
import { Modal } from './overlays';
import { Vault } from './vault';
import { Workspace } from './workspace';

export class App {
  vault = new Vault();
  workspace = new Workspace(this);
  commands = new Map<string, any>();
  settingTabs = new Set<any>();
  secrets = new Map<string, string>();
  trashed: string[] = [];
  private local = new Map<string, string>();

  metadataCache = {
    getFirstLinkpathDest: (path) =>
      this.vault.getFileByPath(`${path}.md`) ?? this.vault.getFileByPath(path),
    getFileCache: ({ path }) => {
      const [, front] =
        /^---\n([^]*?)\n---/.exec(this.vault.adapter.entry(path)?.text as string) ?? [];
      const lines = [...(front ?? '').matchAll(/^([\w-]+): *(.*)/gm)];
      return { frontmatter: front && Object.fromEntries(lines.map(([, ...pair]) => pair)) };
    },
  };
  setting = {
    open() {},
    openTabById: (id) => {
      if (id !== manifest.id) throw new Error(`No tab of the settings has the id ${id}.`);
      const [tab] = this.settingTabs;
      const modal = new Modal().setTitle(manifest.name);
      modal.modalEl.addClass('mod-settings');
      modal.contentEl.append(tab.containerEl);
      modal.onClose = () => tab.hide();
      tab.display();
      modal.open();
    },
  };
  secretStorage = {
    getSecret: (id) => this.secrets.get(id) ?? null,
    setSecret: (id, secret) => {
      if (!/^[a-z0-9-]{1,64}$/.test(id)) throw new Error(`The secret id ${id} is invalid.`);
      this.secrets.set(id, secret);
    },
  };

  fileManager = {
    /** Unlike the vault's own `rename`, it rewrites the links in other files. */
    renameFile: async (file, to) => {
      const [old, now] = [file.path, to].map((path) => path.replace(/\.md$/, ''));
      const [oldName, name] = [old, now].map((path) => path.split('/').pop());
      const follow = (target) => {
        if (file.stat) return target === old ? now : target === oldName ? name : target;
        return target.startsWith(`${old}/`) ? now + target.slice(old.length) : target;
      };
      await this.vault.rename(file, to);
      for (const { path } of this.vault.getMarkdownFiles()) {
        const { text } = this.vault.adapter.entry(path)!;
        if (typeof text !== 'string') continue;
        // A link in a comment, such as a page's state line, is none to Obsidian.
        const relinked = text.replace(/%%.*?%%|\[\[([^[\]|#\\]+)/gs, (all, target) =>
          target ? `[[${follow(target)}` : all,
        );
        if (relinked !== text) this.vault.put(path, relinked);
      }
    },
    /** As with the setting "Permanently delete", nothing of the file is left. */
    trashFile: async (file) => {
      this.trashed.push(file.path);
      this.vault.adapter.delete(file.path);
    },
  };

  loadLocalStorage = (key) => JSON.parse(this.local.get(key) ?? 'null');
  saveLocalStorage = (key, value) => void this.local.set(key, JSON.stringify(value));
}
